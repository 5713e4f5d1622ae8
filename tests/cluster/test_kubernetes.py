"""The Kubernetes manifests, the alerts and the dashboard agree with the code. No cluster runs them."""

import functools
import ipaddress
import json
import os
import re
import shutil
import subprocess

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from castlist.app.cluster.monitoring import Monitor
from castlist.pipeline import PIPELINE
from deploy.credentials import new_secret
from deploy.native import ROOT, programs
from tests.cluster.test_compose import SETTINGS, VARIABLES

KUBERNETES, MONITORING = ROOT / "deploy" / "kubernetes", ROOT / "deploy" / "monitoring"
BUNDLED, EXISTING = KUBERNETES / "overlays" / "bundled", KUBERNETES / "overlays" / "existing"
SECRETS = {
    BUNDLED: ("CASTLIST_S3_ACCESS_KEY", "CASTLIST_S3_SECRET_KEY"),
    EXISTING: (
        *("CASTLIST_S3_ACCESS_KEY", "CASTLIST_S3_SECRET_KEY"),
        *("CASTLIST_KAFKA_USERNAME", "CASTLIST_KAFKA_PASSWORD"),
    ),
}
"""What the manual has the operator put in the Secret `castlist`."""
RULES = yaml.safe_load((MONITORING / "alerts.yaml").read_text())["spec"]
ALERTS = {rule["alert"]: rule["expr"] for group in RULES["groups"] for rule in group["rules"]}
PANELS = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
TARGETS = {panel["title"]: target for panel in PANELS for target in panel["targets"]}

each_overlay = pytest.mark.parametrize("overlay", SECRETS, ids=lambda overlay: overlay.name)


@functools.cache
def built(folder):
    return list(yaml.safe_load_all(subprocess.check_output([programs.kustomize(), "build", folder])))


def specs(folder, *kinds):
    return {item["metadata"]["name"]: item["spec"] for item in built(folder) if item["kind"] in kinds}


def pods(folder, *kinds):
    return {name: spec["template"]["spec"] for name, spec in specs(folder, *kinds).items()}


def container(folder, service):
    (only,) = pods(folder, "Deployment")[f"castlist-{service}"]["containers"]
    return only


def variables(folder, service, secrets):
    """As the kubelet would give them."""
    own = container(folder, service)
    name = own["envFrom"][0]["configMapRef"]["name"]
    (shared,) = (item["data"] for item in built(folder) if item["metadata"]["name"] == name)
    return shared | {name: new_secret() for name in (*secrets, *(one["name"] for one in own.get("env", [])))}


@pytest.fixture
def settings_of(monkeypatch):
    def read(given):
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", given)
            return [kind() for kind in SETTINGS]

    return read


@pytest.fixture
def promtool():
    return shutil.which("promtool") or pytest.skip("promtool is not on the PATH")


def test_the_base_runs_each_service_and_needs_no_server_or_operator():
    base = KUBERNETES / "base"
    assert set(pods(base, "Deployment", "StatefulSet")) == {
        f"castlist-{service}" for service in PIPELINE.services
    }
    for service in PIPELINE.services:
        own = container(base, service)
        assert own["command"] + own["args"] == ["castlist", "serve", service]
    groups = {item["apiVersion"] for item in built(base)}
    assert groups == {"v1", "apps/v1", "policy/v1", "networking.k8s.io/v1"}


@each_overlay
def test_nothing_needs_an_administrator_and_no_secret_is_given(overlay):
    # kustomize gives no namespace to a kind that belongs to the cluster.
    assert {item["metadata"].get("namespace") for item in built(overlay)} == {"castlist"}
    assert not {item["kind"] for item in built(overlay)} & {"Secret", "Role", "RoleBinding"}
    assert not set(variables(overlay, "namer", ())) & {"CASTLIST_TOKEN", *SECRETS[EXISTING]}
    holders = [name for name, pod in pods(overlay, "Deployment").items() if "castlist-token" in str(pod)]
    assert holders == ["castlist-gateway"]


@each_overlay
@pytest.mark.parametrize("service", PIPELINE.services)
def test_a_pod_has_all_its_settings_and_is_probed_where_it_answers(overlay, service, settings_of):
    given, own = variables(overlay, service, SECRETS[overlay]), container(overlay, service)
    assert set(given) <= VARIABLES
    settings, *_ = settings_of(given)
    assert settings.host == "0.0.0.0"
    assert own["ports"] == [{"name": "http", "containerPort": settings.port}]
    probes = [own[f"{kind}Probe"]["httpGet"] for kind in ("startup", "liveness", "readiness")]
    assert probes == [{"path": path, "port": "http"} for path in ("/healthz", "/healthz", "/readyz")]


@each_overlay
def test_every_pod_is_restricted_read_only_sized_and_free_of_service_links(overlay):
    for pod in pods(overlay, "Deployment", "StatefulSet").values():
        (only,) = pod["containers"]
        assert pod["enableServiceLinks"] is pod["automountServiceAccountToken"] is False
        assert pod["securityContext"]["runAsNonRoot"] is True
        assert pod["securityContext"]["seccompProfile"] == {"type": "RuntimeDefault"}
        assert not any(field.startswith("host") for field in pod)
        assert all(volume["emptyDir"]["sizeLimit"] for volume in pod["volumes"])
        assert only["securityContext"] == {
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"]},
        }
        assert {"cpu", "memory"} <= set(only["resources"]["requests"])
        assert set(only["resources"]["limits"]) == {"memory"}


def test_the_images_cache_is_writable():
    (cache,) = re.findall(r"XDG_CACHE_HOME=(\S+)", (ROOT / "deploy" / "Dockerfile").read_text())
    for service in PIPELINE.services:
        assert cache in {mount["mountPath"] for mount in container(BUNDLED, service)["volumeMounts"]}


@each_overlay
def test_no_pod_can_reach_the_internet(overlay):
    policies = specs(overlay, "NetworkPolicy").values()
    confined = set()
    for policy in (policy for policy in policies if "Egress" in policy["policyTypes"]):
        selector = policy["podSelector"]
        confined |= {*selector.get("matchLabels", {}).values()}
        confined |= {name for match in selector.get("matchExpressions", []) for name in match["values"]}
        for rule in policy["egress"]:
            assert rule["to"] and rule["ports"]  # an empty list allows everything
            blocks = (peer["ipBlock"]["cidr"] for peer in rule["to"] if "ipBlock" in peer)
            assert all(ipaddress.ip_network(block).is_private for block in blocks)
    workloads = specs(overlay, "Deployment", "StatefulSet").values()
    assert {
        spec["template"]["metadata"]["labels"]["app.kubernetes.io/name"] for spec in workloads
    } == confined


def test_the_label_of_castlists_pods_does_not_leak_into_the_selector_for_dns():
    (dns,) = specs(KUBERNETES / "base", "NetworkPolicy")["castlist"]["egress"]
    assert "castlist" not in str(dns)


def test_the_bundled_servers_are_those_of_compose_and_kafka_advertises_the_address_in_use():
    servers = {name: pod["containers"][0] for name, pod in pods(BUNDLED, "StatefulSet").items()}
    compose = (ROOT / "docker-compose.yml").read_text()
    assert all(f":-{server['image']}}}" in compose for server in servers.values())
    kafka = {variable["name"]: variable.get("value") for variable in servers["castlist-kafka"]["env"]}
    address = variables(BUNDLED, "namer", ())["CASTLIST_KAFKA_SERVERS"]
    assert kafka["KAFKA_ADVERTISED_LISTENERS"].replace("$(NAMESPACE)", "castlist") == f"SERVICES://{address}"


@pytest.mark.parametrize("service", [service for service in PIPELINE.services if service != "gateway"])
def test_keda_watches_exactly_the_groups_and_topics_that_a_service_reads(service, settings_of):
    given = variables(EXISTING, service, SECRETS[EXISTING])
    _, kafka, _ = settings_of(given)
    scaled = specs(EXISTING, "ScaledObject")[f"castlist-{service}"]
    triggers = [trigger["metadata"] for trigger in scaled["triggers"]]
    assert sorted((trigger["consumerGroup"], trigger["topic"]) for trigger in triggers) == sorted(
        (kafka.group_name(queue.group), kafka.name(topic))
        for queue in PIPELINE.queues(service)
        for topic in queue.topics
    )
    assert {given[trigger["bootstrapServersFromEnv"]] for trigger in triggers} == {kafka.servers}
    assert {trigger["offsetResetPolicy"] for trigger in triggers} == {"earliest"}
    assert 2 * scaled["maxReplicaCount"] <= kafka.partitions
    # A number in the Deployment would undo KEDA's at every `kubectl apply`.
    assert "replicas" not in specs(EXISTING, "Deployment")[scaled["scaleTargetRef"]["name"]]


@pytest.fixture(scope="module")
def exposed():
    """Each metric's labels, each with its values. Prometheus adds `up`, and the pod's own labels."""
    jobs = {
        rule["replacement"]
        for monitor in specs(EXISTING, "PodMonitor").values()
        for endpoint in monitor["podMetricsEndpoints"]
        for rule in endpoint["relabelings"]
        if rule["targetLabel"] == "job"
    }
    metrics = {"up": {"job": jobs, "service": set(PIPELINE.services)}}
    for service in PIPELINE.services:
        monitor = Monitor(service)
        for queue in PIPELINE.queues(service):
            monitor.set_lag(queue.priority, dict.fromkeys(queue.topics, 0))
        for family in text_string_to_metric_families(monitor.metrics().decode()):
            for sample in family.samples:
                labels = metrics.setdefault(sample.name, {})
                for label, value in sample.labels.items():
                    labels.setdefault(label, set()).add(value)
    return {name: labels | {"namespace": {"$namespace"}} for name, labels in metrics.items()}


@pytest.mark.parametrize("name", [*ALERTS, *TARGETS])
def test_a_query_uses_only_metrics_labels_and_values_that_are_exposed(name, exposed):
    query = ALERTS.get(name) or TARGETS[name]["expr"]
    selectors = re.findall(r"\b(up\b|castlist_\w+)(?:\{(.*?)\})?", query)
    assert selectors
    grouped = re.findall(r"\w+", " ".join(re.findall(r"\b(?:by|on) \((.*?)\)", query)))
    for metric, matchers in selectors:
        assert set(grouped) <= set(exposed[metric])
        for label, values in re.findall(r'(\w+)[=!~]+"(.*?)"', matchers):
            assert set(values.split("|")) <= exposed[metric][label]
    assert set(re.findall(r"\{\{(\w+)\}\}", TARGETS.get(name, {}).get("legendFormat", ""))) <= set(grouped)


def test_each_alert_has_a_case_and_a_remedy():
    for file in (MONITORING / "alerts.test.yaml", ROOT / "docs" / "operate" / "operations.md"):
        assert set(re.findall(r"\bCastlist[A-Z]\w+", file.read_text())) == set(ALERTS)


def test_alerts_fire_when_they_should_and_only_then(promtool, tmp_path):
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(RULES))
    cases = shutil.copy(MONITORING / "alerts.test.yaml", tmp_path)
    subprocess.run([promtool, "test", "rules", cases], check=True)


def test_the_dashboards_queries_are_valid(promtool, tmp_path):
    queries = (target["expr"].replace("$__rate_interval", "2m") for target in TARGETS.values())
    rules = [{"record": f"panel:{number}", "expr": query} for number, query in enumerate(queries)]
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump({"groups": [{"name": "panels", "rules": rules}]}))
    subprocess.run([promtool, "check", "rules", tmp_path / "rules.yaml"], check=True)
