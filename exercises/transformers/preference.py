"""Learning from pairs of a chosen and a rejected response: a reward model's loss, and DPO's."""

from collections.abc import Mapping
from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Kind,
    Mistake,
    Real,
    Row,
    Size,
    Step,
    Table,
    Task,
    Variation,
    printed,
    say,
)
from exercises.engine.maths import Expression, either, exp, log, mean, sigmoid, symbol, total
from exercises.log_base import LOG_SIGNS, LogBase, likeliest_wrong_base
from exercises.three_decimals import ThreeDecimals

NO_REFERENCE = Mistake(
    "no-reference",
    "You used the policy alone. Subtract the reference model's log probability from the policy's.",
    main=True,
)
DIVIDES_LOGS = Mistake(
    "divides-logs",
    "You divided one log probability by the other. The log of a ratio is their difference.",
    main=True,
)
IGNORES_LENGTH = Mistake(
    "ignores-length",
    "You did not average over the tokens. Divide each log ratio by its response's length.",
)
NO_BETA = Mistake("no-beta", "You left out β. Multiply each log ratio by it.", main=True)
SWAPS = Mistake(
    "swaps-responses",
    "You took the chosen reward from the rejected one. The margin is chosen minus rejected.",
    main=True,
)
NO_MINUS_IN_SIGMOID = Mistake(
    "sigmoid-sign",
    "You raised e to the margin. The sigmoid raises e to minus the margin.",
    title="Wrong sign in the sigmoid",
)
SIGMOID_AS_LOSS = Mistake(
    "sigmoid-as-loss", "You gave the probability itself. The loss is minus its log.", main=True
)
NO_MINUS = Mistake("no-minus-sign", "You gave the log of the probability. The loss is minus that.")
SUM_FOR_MEAN = Mistake("sum-for-mean", "You added the losses. Divide by the number of pairs too.")
MEAN_FOR_SUM = Mistake("mean-for-sum", "You averaged the losses. The question asks for their sum.")

PAIRS = {"easy": 2, "medium": 3, "hard": 4}
RESPONSES = ("chosen", "rejected")


def _listed(numbers: object) -> object:
    """A single pair needs no lists."""
    return [numbers] if isinstance(numbers, int | float) else numbers


PerPair = Annotated[Row, BeforeValidator(_listed), Size("pairs", most=12)]


class Loss(ThreeDecimals):
    log_base: LogBase = Field("e", description="The base of the logarithm in the loss")
    batch: Literal["mean", "sum"] = Field(
        "mean", description="Whether the batch's loss is the mean or the sum of the pairs' losses"
    )


class DpoConventions(Loss):
    given_as: Literal["logs", "probabilities"] = Field(
        "logs",
        description="In the task dpo, whether the table holds log probabilities or probabilities",
    )
    gradient_weights: bool = Field(
        False,
        description="In the task dpo, also ask for the weight that each pair has in the gradient",
    )


class Options(DpoConventions):
    task: Literal["dpo", "reward-model"] = Field(
        "dpo", description="The loss of direct preference optimisation (dpo), or of a reward model"
    )
    beta: Annotated[float, Field(ge=0.05, le=2)] | None = Field(
        None, description="In the task dpo, the factor β of each log ratio; it is drawn unless set"
    )
    per_token: bool = Field(
        False,
        description="In the task dpo, divide each response's log ratio by its number of tokens",
    )


class RewardModel(Loss):
    task: Literal["reward-model"] = "reward-model"
    chosen: PerPair
    rejected: PerPair


class Dpo(DpoConventions):
    task: Literal["dpo"] = "dpo"
    policy_chosen: PerPair
    policy_rejected: PerPair
    reference_chosen: PerPair
    reference_rejected: PerPair
    beta: Annotated[Real, Field(gt=0)]
    lengths: tuple[tuple[Annotated[int, Field(ge=1, le=10**6)], ...], ...] | None = None

    @property
    def policy(self) -> Any:
        return np.transpose([self.policy_chosen, self.policy_rejected])

    @property
    def reference(self) -> Any:
        return np.transpose([self.reference_chosen, self.reference_rejected])

    @model_validator(mode="after")
    def _holds_probabilities(self) -> Self:
        numbers = np.array([self.policy, self.reference])
        if self.given_as == "logs" and (numbers > 0).any():
            raise ValueError(
                "a log probability cannot be above 0. "
                'If these are probabilities, set given_as = "probabilities".'
            )
        if self.given_as == "probabilities" and ((numbers <= 0) | (numbers > 1)).any():
            raise ValueError("each probability must be above 0 and at most 1.")
        if self.lengths is not None and list(map(len, self.lengths)) != [2] * len(self.policy):
            raise ValueError("`lengths` needs one [chosen, rejected] for each pair.")
        return self


def _pair_names(count: int) -> list[str]:
    return [f"pair {at}" for at in range(1, count + 1)]


def _table(columns: Mapping[str, Any]) -> Table:
    rows = [list(map(printed, row)) for row in zip(*columns.values(), strict=True)]
    named = zip(_pair_names(len(rows)), rows, strict=True)
    return Table(["", *columns], [[name, *row] for name, row in named])


def _loss_rule(given: Loss) -> Block:
    return say(
        rf"A pair's loss is $-{LOG_SIGNS[given.log_base]} \sigma(m)$, where its margin $m$ is how "
        r"far the chosen response's reward exceeds the rejected one's, and "
        r"$\sigma(m) = 1 / (1 + e^{-m})$. The loss of a batch is the %s over its pairs.",
        given.batch,
    )


def reward_statement(given: RewardModel) -> list[Block]:
    return [
        say(
            "In each pair, a person chose one response to a prompt and rejected the other. "
            "A reward model gives the responses these rewards."
        ),
        _table({"chosen": given.chosen, "rejected": given.rejected}),
        _loss_rule(given),
    ]


def dpo_statement(given: Dpo) -> list[Block]:
    columns = {
        f"{model}, {response}": numbers[:, at]
        for model, numbers in (("policy", given.policy), ("reference", given.reference))
        for at, response in enumerate(RESPONSES)
    }
    if given.lengths:
        columns["tokens, chosen"], columns["tokens, rejected"] = np.transpose(given.lengths)
    return [
        say(
            r"A policy $\pi$ is trained by direct preference optimisation (DPO) against a "
            rf"reference model $\pi_{{\mathrm{{ref}}}}$, with $\beta = {printed(given.beta)}$. "
            "The table gives the %s of each whole response.",
            "natural log probability" if given.given_as == "logs" else "probability",
        ),
        _table(columns),
        say(
            r"A response's implicit reward is $\beta$ times its log ratio, "
            r"$\ln(\pi / \pi_{\mathrm{ref}})$%s.",
            ", averaged over its tokens" if given.lengths else "",
        ),
        _loss_rule(given),
    ]


RATIOS = Step(
    "ratios",
    "Each response's log ratio",
    symbol=r"\rho",
    hints=("How much likelier does the policy make the response than the reference does?",),
)
REWARDS = Step(
    "rewards", "The implicit rewards", symbol="r", hints=(r"$\beta$ scales each log ratio.",)
)
MARGINS = Step(
    "margins",
    "Each pair's margin",
    symbol="m",
    hints=("A margin is positive when the chosen response has the higher reward.",),
)
PROBABILITIES = Step(
    "probabilities",
    "The probability that the chosen response is preferred",
    symbol="p",
    hints=("The sigmoid turns a margin into a probability.",),
)
WEIGHTS = Step(
    "weights",
    "The weight that each pair has in the gradient",
    symbol="w",
    role="final",
    hints=("A pair counts for more, the more wrongly it is ranked.",),
)


def _ask_loss(given: Loss, ask: Ask, rewards: Expression) -> Expression:
    """Asks for the steps from the rewards to the loss, and returns the pairs' probabilities."""
    chosen = rewards[:, 0].named(r"r_{\mathrm{chosen}}")
    rejected = rewards[:, 1].named(r"r_{\mathrm{rejected}}")
    m = ask(MARGINS, chosen - rejected, {SWAPS: rejected - chosen})
    p = ask(
        PROBABILITIES,
        either(1 / (1 + exp(-m)), sigmoid(m)).named(r"\sigma(m)"),
        {NO_MINUS_IN_SIGMOID: sigmoid(-m)},
    )
    step = Step(
        "losses",
        "Each pair's loss",
        symbol=r"\ell",
        role="working" if len(p) > 1 else "final",
        hints=("The loss is small when the chosen response is very likely to be preferred.",),
        main=(likeliest_wrong_base(given.log_base),),
    )
    logs = log(p, given.log_base)
    losses = ask(step, -logs, {SIGMOID_AS_LOSS: p, NO_MINUS: logs})
    if len(p) > 1:
        hint = f"Take the {given.batch} of the pairs' losses."
        step = Step("loss", "The batch's loss", symbol="L", role="final", hints=(hint,))
        if given.batch == "mean":
            ask(step, mean(losses), {SUM_FOR_MEAN: total(losses)})
        else:
            ask(step, total(losses), {MEAN_FOR_SUM: mean(losses)})
    return p


def reward_work(given: RewardModel, ask: Ask) -> None:
    rewards = np.transpose([given.chosen, given.rejected])
    ask = ask.section(main=(NO_MINUS.name, SUM_FOR_MEAN.name, MEAN_FOR_SUM.name))
    _ask_loss(given, ask, symbol("r", rewards, _pair_names(len(rewards)), RESPONSES))


def dpo_work(given: Dpo, ask: Ask) -> None:
    labels = _pair_names(len(given.policy)), RESPONSES
    if given.given_as == "logs":
        policy = symbol(r"\ln \pi", given.policy, *labels)
        reference = symbol(r"\ln \pi_{\mathrm{ref}}", given.reference, *labels)
        summed = policy - reference
    else:
        pi = symbol(r"\pi", given.policy, *labels)
        pi_ref = symbol(r"\pi_{\mathrm{ref}}", given.reference, *labels)
        policy, reference = log(pi), log(pi_ref)
        summed = either(policy - reference, log(pi / pi_ref))
    lengths = np.array(given.lengths or 1)
    wrong = {
        NO_REFERENCE: policy.value / lengths,
        DIVIDES_LOGS: policy.value / reference.value,
    }
    if given.lengths:
        ratios = ask(RATIOS, summed / symbol("n", lengths), wrong | {IGNORES_LENGTH: summed})
    else:
        ratios = ask(RATIOS, summed, wrong)
    unscaled = {NO_BETA: ratios} if given.beta != 1 else {}
    rewards = ask(REWARDS, symbol(r"\beta", given.beta) * ratios, unscaled)
    p = _ask_loss(given, ask, rewards)
    if given.gradient_weights:
        ask(WEIGHTS, 1 - p)


def _signs(random: Random, difficulty: Difficulty) -> list[int]:
    """The sign of each pair's margin. One is negative, so the model ranks that pair wrongly."""
    signs = [-1] + [1] * (PAIRS[difficulty] - 1)
    return random.sample(signs, len(signs))


def draw_rewards(random: Random, difficulty: Difficulty, options: Options) -> RewardModel:
    signs = _signs(random, difficulty)
    tenths = random.sample(range(3, 21), len(signs))
    rejected = random.sample(range(-15, 26), len(signs))
    chosen = np.add(rejected, np.multiply(signs, tenths))
    return RewardModel.drawn(
        options, chosen=(chosen / 10).tolist(), rejected=[each / 10 for each in rejected]
    )


def _drawn_pair(random: Random, sign: int, beta: float, options: Options) -> list[Any]:
    """The policy's numbers, the reference's and the lengths, each for chosen and rejected."""
    lengths = random.sample([2, 4, 5, 8], 2) if options.per_token else [1, 1]
    if options.given_as == "probabilities":
        reference = random.sample(range(8, 21), 2)
        raised, lowered = random.randint(25, 60), random.randint(2, 6)
        policy = [raised, lowered][::sign]
        return [[p / 100 for p in policy], [p / 100 for p in reference], lengths]
    # In halves of a nat, so that the margin stays within about 2 of zero.
    reach = max(3, min(12, round(2.2 / beta)))
    ratios = [random.randint(1, reach), -random.randint(1, reach)][::sign]
    logs = -np.array(random.sample(range(14, 40), 2))
    return [(logs + np.divide(ratios, 2)) * lengths, logs * lengths, lengths]


def draw_dpo(random: Random, difficulty: Difficulty, options: Options) -> Dpo:
    beta = options.beta or random.choice([0.2, 0.3, 0.4, 0.5])
    pairs = np.array([_drawn_pair(random, s, beta, options) for s in _signs(random, difficulty)])
    policy, reference, lengths = pairs.transpose(1, 2, 0).tolist()
    return Dpo.drawn(
        options,
        beta=beta,
        policy_chosen=policy[0],
        policy_rejected=policy[1],
        reference_chosen=reference[0],
        reference_rejected=reference[1],
        lengths=np.transpose(lengths).tolist() if options.per_token else None,
    )


KIND: Kind[Any, Options] = Kind(
    name="preference",
    title="Learning from preferences",
    summary="The loss of a reward model, or of DPO, on chosen and rejected responses",
    options=Options,
    tasks=[
        Task(Dpo, dpo_statement, dpo_work, draw_dpo),
        Task(RewardModel, reward_statement, reward_work, draw_rewards),
    ],
    variations=[
        Variation("A reward model", task="reward-model"),
        Variation("DPO from probabilities", given_as="probabilities"),
        Variation("DPO averaged over tokens", per_token=True),
    ],
    keywords=["DPO", "direct preference optimization", "RLHF", "Bradley-Terry", "alignment"],
)
