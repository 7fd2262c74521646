import pytest

import sheepsearch

pettingzoo = pytest.importorskip("pettingzoo")

from pettingzoo import test as checks  # noqa: E402

from sheepsearch.pettingzoo import env  # noqa: E402

# PettingZoo warns of every observation with a mask, unless the environment is on its own list.
pytestmark = pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("battle_sheep", {}),
        ("battle_sheep", {"players": 4}),
        ("sheep_collapse", {"days": 2}),
        ("mont_saint_michel", {}),
        ("mont_saint_michel", {"variant": "teams"}),
    ],
    ids=str,
)
def test_pettingzoos_own_test(name, parameters):
    checks.api_test(pettingzoo.make("aec", f"sheepsearch/{name}-v0", **parameters), num_cycles=1000)


def test_a_seed_fixes_chance():
    checks.seed_test(lambda: env("sheep-collapse", days=1), num_cycles=20)
    game, starts = env("mont-saint-michel"), []
    for seed in (1, 2, 1):
        game.reset(seed=seed)
        starts.append(game.position)
    assert starts[0] == starts[2] != starts[1]


def test_only_the_mover_gets_a_mask():
    game = env("mont-saint-michel")
    game.reset(seed=1)
    assert set(game.observe("player_0")["action_mask"].nonzero()[0]) == set(map(game.action, game.position.moves()))
    assert not game.observe("player_1")["action_mask"].any()


def test_rewards_come_at_the_end():
    game, rewards = env("battle-sheep", "ansi", board="2A.1B"), {}
    game.reset()
    for bad in (0, None, -1, 1.5):
        with pytest.raises(sheepsearch.InputError):
            game.step(bad)
    for agent in game.agent_iter():
        _, rewards[agent], over, _, _ = game.last()
        game.step(None if over else game.action("a1-b1:1"))
    assert rewards == {"player_0": 1, "player_1": -1}
    assert sheepsearch.parse(game.render()) == game.position
