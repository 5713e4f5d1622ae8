"""`castlist serve`, with the real adapters passing the traps: launcher.py TRAPS serve SERVICE"""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path

from castlist.app.cluster.deployment import from_environment
from castlist.app.cluster.serve import serve
from castlist.app.cluster.settings import ServiceSettings
from castlist_core.bus.kafka import KafkaSettings
from castlist_core.store.s3 import S3Settings
from castlist_core.worker import child
from tests.cluster.faults.adapters import TrappedBus, TrappedStore
from tests.cluster.faults.traps import Traps

if __name__ == "__main__":
    child.give_way = lambda pid: None  # or backfill would wait for the tests that run beside these to end
    folder, _, name = sys.argv[1:]
    service = name
    reach = partial(Traps(Path(folder)).reach, service)
    store = TrappedStore(from_environment(S3Settings), reach)
    with closing(TrappedBus(from_environment(KafkaSettings), reach)) as bus:
        serve(service, bus, store, from_environment(ServiceSettings))
