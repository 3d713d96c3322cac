"""A transcript that changes its folder."""


def test_a_session_that_went_on_in_another_folder_keeps_its_start(home):
    skill = home.skill("deploy")
    first = home.claude(days_ago=9).load(skill)
    first.save()
    later = home.claude(days_ago=2, cwd=home.path / "other")
    later.id = first.id
    later.prompt("Go on.").save()
    assert len(home.uses()) == 1
    first.path.unlink()
    later.say("Done.").save()
    assert len(home.uses()) == 1
