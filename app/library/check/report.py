"""What the checker says. A hint points at the idea, and never gives the line of code."""

import textwrap
from dataclasses import dataclass

# A mistake's name, title and hint. The first four are values of the setting `mistake`.
MISTAKES = {
    "no_scaling": (
        "The survivors are not scaled",
        "Work out what a neuron sends on average in training. Is that what it sends at test time?",
    ),
    "swapped_keep": (
        "Keep is used as the drop probability",
        "keep is the chance that a neuron stays. Which side of your coin means that it stays?",
    ),
    "dropout_at_test": (
        "Neurons are dropped at test time",
        "The same question should always get the same answer. What is the argument `training` for?",
    ),
    "no_backward_mask": (
        "The gradient reaches dropped neurons",
        "A dropped neuron had no part in the output. How much of the gradient should it get?",
    ),
    "unscaled_backward": (
        "The backward pass is not scaled",
        "Write a survivor's output as a function of its h, and differentiate.",
    ),
    "new_backward_mask": (
        "The backward pass uses another mask",
        "Both passes belong to one thinned network. What could the cache carry from one to the other?",
    ),
    "shared_cache": (
        "One pass overwrites what another remembered",
        "Every layer goes forward before any goes backward, so each needs a cache of its own.",
    ),
    "wrong_backward": (
        "The backward pass is not the derivative of the forward pass",
        "If one entry of h grows a little, how much does its output grow? Ask for a kept and a dropped one.",
    ),
    "fixed_mask": (
        "The same mask comes again and again",
        "Each step should train another thinned network. Where do your random numbers come from?",
    ),
    "one_coin": (
        "One coin decides for all neurons",
        "Count the random numbers that you draw, and count the neurons.",
    ),
    "linked_coins": (
        "The neurons' coins are not independent",
        "Knowing that one neuron stays should tell you nothing about any other.",
    ),
    "exact_count": (
        "The number of neurons kept never varies",
        "Twenty coins don't always give ten heads. Does each neuron get a coin of its own?",
    ),
    "uneven_coins": (
        "Some neurons are kept more often than others",
        "A neuron's chance should depend on keep alone: not on its place, and not on its value.",
    ),
    "wrong_keep": (
        "Neurons don't stay with probability keep",
        "How are your random numbers distributed, and what share of them keeps a neuron?",
    ),
    "no_dropout": ("Nothing is dropped in training", "Is the mask made, and does it reach the output?"),
    "not_a_mask": (
        "Neurons are not simply kept or dropped",
        "Each output should be 0, or its own h times one factor that all survivors share.",
    ),
    "double_scaling": (
        "The scaling is done twice",
        "One correction makes the averages agree. Follow keep through your code, and count where it acts.",
    ),
    "wrong_scale": (
        "The scaling is by the wrong amount",
        "On average, a neuron should send in training just what it sends at test time.",
    ),
    "in_place": (
        "An argument is changed in place",
        "The caller still needs its array. Which of your lines write into it, rather than make a new one?",
    ),
    "wrong_shape": (
        "The result has the wrong form",
        "forward returns the pair (output, cache), and backward an array. Both arrays are shaped like h.",
    ),
    "exception": ("Your code raised an error", "Call it yourself with those arguments to see the traceback."),
}


@dataclass(frozen=True)
class Finding:
    """One mistake, and what was seen of it."""

    name: str
    evidence: str

    @property
    def title(self) -> str:
        return MISTAKES[self.name][0]

    @property
    def hint(self) -> str:
        return MISTAKES[self.name][1]

    def __str__(self) -> str:
        lines = (self.evidence, f"Hint: {self.hint}")
        indented = (textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="  ") for line in lines)
        return "\n".join([f"Not right yet. {self.title} ({self.name}).", *indented])


@dataclass(frozen=True, repr=False)
class Report:
    """True if no mistake was found. `inverted` is false for the paper's form, which scales at test time."""

    findings: tuple[Finding, ...]
    inverted: bool = True

    @property
    def ok(self) -> bool:
        return not self.findings

    @property
    def mistakes(self) -> list[str]:
        return [finding.name for finding in self.findings]

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        if self.findings:
            return "\n\n".join(map(str, self.findings))
        if self.inverted:
            return "Right. This is inverted dropout: it passed every check, forward and backward."
        return (
            "Right, but not inverted. This is the original paper's form, which multiplies by keep at test "
            "time.\nInverted dropout divides by keep in training instead, so test time needs no work at all."
        )
