from daemon.store.reserve import Limits, ReservedStory, within


def story(first, whole=True, seconds=100, size=10):
    return ReservedStory(first, first, first, seconds, size, True, whole, first, "")


def kept(stories, seconds=1e9, size=1e9):
    return [each.first for each in within(stories, Limits(seconds, size))]


def test_the_newest_stories_fill_the_time():
    assert kept([story(n) for n in range(9)], seconds=250) == [6, 7, 8]


def test_the_disk_bound_is_strict():
    assert kept([story(n) for n in range(9)], size=39) == [6, 7, 8]
    assert kept([story(1), story(2, size=50), story(3)], size=39) == [1, 3]


def test_parts_are_kept_only_until_a_story_is_whole():
    parts = [story(1, whole=False), story(2, whole=False)]
    assert kept(parts) == [1, 2]
    assert kept([*parts, story(3)]) == [3]


def test_a_dedication_does_not_push_out_the_parts_of_a_long_chapter():
    dedication = story(1, seconds=11)
    assert kept([dedication, story(2, whole=False), story(3, whole=False)]) == [1, 2, 3]
    assert kept([story(1), story(2, whole=False, seconds=3600), story(3)]) == [1, 2, 3]


def test_the_story_on_air_is_kept_but_takes_no_time_from_the_whole_ones():
    assert kept([story(1), story(2), story(3, whole=False)], seconds=100) == [2, 3]
