"""What a step pays. No message names a label."""

from email_triage.models import ActionType, Reward

NO_SUCH_MAIL = Reward(score=-0.05, message="The inbox has no mail with that id.")
TIME_EXPIRED = Reward(score=-0.10, message="There was no time left for that. The episode is over.")
TOO_MANY_STEPS = Reward(score=-0.20, message="Too many steps. The episode is over.")
NEEDLESS_FLAG = Reward(score=-0.02, message="That needed no flag.")
REPEATED = Reward(score=0, message="That was already decided for this mail. The first answer stands.")
NOT_ASKED = Reward(score=0, message="This task does not ask for that.")
SKIPPED = Reward(score=0, message="Skipped.")
FINISHED = Reward(score=0, message="The episode is over.")

RIGHT = {
    ActionType.CLASSIFY: Reward(score=0.10, message="The category is right."),
    ActionType.PRIORITIZE: Reward(score=0.08, message="The priority is right."),
    ActionType.ROUTE: Reward(score=0.08, message="The department is right."),
    ActionType.RESPOND: Reward(score=0.05, message="The reply answers the mail."),
    ActionType.FLAG: Reward(score=0.06, message="That needed a flag."),
}
WRONG = {
    ActionType.CLASSIFY: Reward(score=0.02, message="The category is wrong."),
    ActionType.PRIORITIZE: Reward(score=0, message="The priority is wrong."),
    ActionType.ROUTE: Reward(score=0, message="The department is wrong."),
    ActionType.RESPOND: Reward(score=0, message="The reply answers nothing that needed an answer."),
    ActionType.FLAG: NEEDLESS_FLAG,
}
PARTLY = {
    ActionType.PRIORITIZE: "The priority is close.",
    ActionType.RESPOND: "The reply is partly right.",
}


def reward_for(kind: ActionType, credit: float) -> Reward:
    if credit in (0, 1):
        return (RIGHT if credit else WRONG)[kind]
    return Reward(score=round(RIGHT[kind].score * credit, 6), message=PARTLY[kind])
