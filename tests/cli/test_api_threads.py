from concurrent.futures import ThreadPoolExecutor, wait

import skillback
from skillback import api


def test_a_call_beside_the_demo_reads_the_users_own_home(home, monkeypatch):
    home.claude().load(home.skill("deploy")).save()
    diagnose, beside = api.diagnose, []

    def diagnose_beside_another_thread(scope, warn):
        if scope.is_demo:
            beside.append(threads.submit(skillback.report))
            wait(beside, timeout=0.5)
        return diagnose(scope, warn)

    monkeypatch.setattr(api, "diagnose", diagnose_beside_another_thread)
    with ThreadPoolExecutor() as threads:
        assert skillback.report(demo=True).sessions > 50
    assert beside[0].result().sessions == 1
