from castlist_core.events import VideoScanned
from castlist_core.keys import RunKeys
from castlist_core.records.base import Span
from castlist_core.records.text import AlignedText
from tests.namer.library import Library


def test_an_ending_that_only_the_subtitles_have_makes_the_result_partial(store):
    library, lost = Library(store), (Span(start=12, end=48),)
    run = library.stored("1", library.episode(Ann="Ann"))
    key = RunKeys.of(run).text
    store.write(key, store.read(key, AlignedText).model_copy(update={"missing": lost}))

    library.handle(VideoScanned(run=run, segments=1))

    result = library.result("1")
    assert (result.status, tuple(result.missing)) == ("partial", lost)
