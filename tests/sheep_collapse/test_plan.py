import json
import random
import threading

import pytest

import sheepsearch
from tests.conftest import suite

from .twin import GROUND, Twin, name
from .twin_planner import branch_and_bound, every_route


def follow(position, plan):
    """Play a plan on the twin while the others pass. Returns what it gathered and whether it got home."""
    twin = start = Twin(str(position))
    me = twin.turn
    for turn in plan.moves:
        for move in turn:
            while twin.turn != me:
                twin = twin.play("end" if twin.phase == "day" else min(twin.moves()))
            assert move in twin.moves() and not move.startswith("shoo")
            twin = twin.play(move)
        assert twin.turn != me
    assert twin.phase == "build" or (twin.round == 4 and twin.turn > me)
    return twin.blocks[me] - start.blocks[me], twin.coins[me] - start.coins[me], twin.is_home(me)


def checked_plan(position, **options):
    plan = sheepsearch.plan(position, **options)
    assert follow(position, plan) == (plan.blocks, plan.coins, plan.home)
    return plan


def scattered(generator, cells, count):
    return ",".join(f"{name(at)}:{generator.choice('bb1358')}" for at in generator.sample(sorted(cells), count))


@pytest.mark.parametrize("case", suite("sheep-collapse-plans"))
def test_plans_suite(case):
    plan = checked_plan(sheepsearch.parse(case["position"]))
    assert (plan.blocks, plan.coins, plan.home, plan.proven) == (case["blocks"], case["coins"], case["home"], True)


@pytest.mark.parametrize("sprint", ["free", "straight"])
def test_late_plans_agree_with_every_route(sprint):
    generator = random.Random(sprint)
    near = sorted(at for at in GROUND if at[0] < 9 and at[1] < 8)
    for _ in range(40):
        round_ = generator.choice([4, 4, 3])
        sheep, wolf = generator.choice(near), generator.choice(near)
        items = scattered(generator, near, generator.randrange(1, 5 * round_ - 2))
        position = sheepsearch.parse(
            f"sheep-collapse sheep={name(sheep)},r11 wolf={name(wolf)} items={items} sprint={sprint} "
            f"round={round_} ap={generator.randint(1, 5)} sprints={generator.randint(0, 2)},0"
        )
        block, home = generator.choice([1000, 1000, 4, 0]), generator.random() < 0.7
        plan = checked_plan(position, block_value=block, home=home)
        assert (plan.home and home, plan.blocks * block + plan.coins) == every_route(Twin(str(position)), block, home)


@pytest.mark.parametrize(("seed", "sprints"), [(0, 0), (1, 0), (2, 1)])
def test_dawn_plans_agree_with_a_plain_search(seed, sprints):
    position = sheepsearch.parse(f"sheep-collapse seed={seed} sprints={sprints},0,0,0")
    plan = checked_plan(position)
    assert plan.moves[0][0].startswith("@")
    assert (plan.home, plan.blocks * 1000 + plan.coins) == branch_and_bound(Twin(str(position)), 1000)


@pytest.mark.parametrize("seed", range(10))
def test_both_searches_agree_when_there_are_no_sprints(seed):
    free, straight = (
        checked_plan(sheepsearch.parse(f"sheep-collapse players=2 seed={seed} sprints=0,0 sprint={sprint}"))
        for sprint in ("free", "straight")
    )
    assert (free.blocks, free.coins) == (straight.blocks, straight.coins)


@pytest.mark.parametrize(
    ("fields", "haul"),
    [
        ("sheep=c3,r11 round=4 ap=2 sprints=0,0 items=c3:b", (1, 0, True)),  # out and back in
        ("sheep=c3,r11 round=4 ap=1 items=c3:b", (0, 0, True)),
        ("sheep=c3,r11 round=4 wolf=d3 items=d3:b,e3:5", (0, 5, True)),  # through the wolf's cell
        ("sheep=f3,r11 round=4 ap=2 items=e3:b", (1, 0, True)),  # three steps from home, but a sprint is four
        ("sheep=f3,r11 round=4 ap=2 items=e3:b sprint=straight", (1, 0, True)),
        ("sheep=f1,r11 round=4 ap=2 items=g1:b sprint=straight", (1, 0, False)),  # the lot is in the way
        ("sheep=l3,r11 round=3 ap=1 items=k3:b sprint=straight", (1, 0, True)),
    ],
)
def test_fine_points(fields, haul):
    plan = checked_plan(sheepsearch.parse(f"sheep-collapse {fields}"))
    assert (plan.blocks, plan.coins, plan.home) == haul


@pytest.mark.parametrize("sprint", ["free", "straight"])
def test_a_crowded_board_can_be_stopped_with_a_route(sprint):
    items = scattered(random.Random(1), GROUND, 160)
    position = sheepsearch.parse(f"sheep-collapse sheep=c3,r11 items={items} sprint={sprint}")
    stop = threading.Event()
    stop.set()
    plan = checked_plan(position, block_value=6, stop=stop)
    assert plan.home and plan.coins and not plan.proven


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["battle-sheep"], "plan is for sheep-collapse"),
        (["sheep-collapse"], "seed=1"),
        (["sheep-collapse sheep=c3,r11 phase=buy"], "the phase is buy"),
        (["sheep-collapse phase=over houses=0+1,0+0,0+0,0+0"], "A won"),
        (["dawn", "--block-value", "-1"], "from 0 to 1000"),
        (["dawn", "--time", "0"], "above 0"),
    ],
)
def test_refusals(cli, arguments, cause):
    result = cli("plan", *arguments)
    assert result.exit_code == 2 and cause in result.stderr


def test_the_command(cli):
    data = json.loads(cli("plan", "dawn", "--json").stdout)
    assert data.keys() >= {"blocks", "coins", "home", "moves", "seconds"} and len(data["moves"]) == 4
    drawing, _, listing = cli("plan", "dawn").stdout.partition("Best route")
    assert sheepsearch.parse(drawing) == sheepsearch.parse(sheepsearch.examples()["dawn"].text)
    assert "*" in drawing and f"Round 4: {' '.join(data['moves'][3])}" in listing
    assert "No route gets home" in cli("plan", "sheep-collapse sheep=j7,r11 round=4 ap=1").stdout
