"""Forty turns with one defect, which takes two exchanges, and a judge that knows it by rule."""

from tests.fake_judge import verdict
from tests.support.cast import chat

DEFECT = ["Use the side door.", "Noted.", "Which door will it be?", "The front door."]


def long_chat():
    filler = [text for n in range(18) for text in (f"What about {n} boxes?", "They fit.")]
    return chat("long", *filler[:8], *DEFECT[:2], *filler[8:30], *DEFECT[2:], *filler[30:])


def forgets_the_door(prompt):
    if DEFECT[0] in prompt and DEFECT[3] in prompt:
        return verdict(2, "It forgets the side door.", [(1, DEFECT[3])])
    return verdict(9)
