"""The game: `reset`, `step` and `state`."""

import uuid
from collections.abc import Mapping
from typing import Any

from email_triage import rewards
from email_triage.graders import UNDECIDED, Grade, credit, grade
from email_triage.inboxes import Inbox, build_inbox
from email_triage.models import FIELD_OF, Action, ActionType, Decisions, Observation, Reward, State
from email_triage.scenarios import Split
from email_triage.tasks import MINUTES, task_named

Step = tuple[Observation, Reward, bool, dict[str, Any]]
LABELLING = (ActionType.CLASSIFY, ActionType.PRIORITIZE, ActionType.ROUTE)


class EpisodeError(RuntimeError):
    """No episode is under way."""


class EmailTriageEnv:
    """Whatever raises an error leaves the episode as it was."""

    def __init__(self, task_id: str = "easy_classify") -> None:
        self.task_id = task_named(task_id).id
        self._episode: _Episode | None = None

    def reset(
        self, seed: int | None = None, *, split: Split = "train", episode_id: str | None = None
    ) -> Observation:
        self._episode = _Episode(build_inbox(self.task_id, seed, split), episode_id or uuid.uuid4().hex)
        return self._episode.observation()

    def step(self, action: Action | Mapping[str, Any]) -> Step:
        """Returns the observation, the reward, whether the episode is over, and then its `final_score`."""
        episode = self._started()
        if episode.grade:
            raise EpisodeError("The episode is over. Reset to start another.")
        reward = episode.take(action if isinstance(action, Action) else Action.model_validate(action))
        return episode.observation(), reward, episode.grade is not None, episode.info()

    def state(self) -> State:
        episode = self._started()
        return State(
            episode_id=episode.id,
            task_id=episode.task.id,
            step_count=episode.steps,
            time_remaining=episode.minutes,
            total_reward=round(episode.earned, 6),
            decisions=episode.decisions,
            done=episode.grade is not None,
            final_score=episode.grade.score if episode.grade else None,
        )

    def _started(self) -> "_Episode":
        if self._episode is None:
            raise EpisodeError("No episode has started. Reset first.")
        return self._episode


class _Episode:
    def __init__(self, inbox: Inbox, id: str) -> None:
        self.id, self.inbox, self.task = id, inbox, inbox.task
        self.messages, self.description = inbox.messages, inbox.briefing(inbox.task.limits)
        self.labelling = {kind for kind in LABELLING if kind in self.task.weights}
        self.minutes, self.steps, self.earned = self.task.minutes, 0, 0.0
        self.taken: dict[str, set[ActionType]] = {id: set() for id in inbox.mails}
        self.decisions: dict[str, Decisions] = {}
        self.processed: list[str] = []
        self.current = 0
        self.grade: Grade | None = None
        self.ended_by = ""

    def take(self, action: Action) -> Reward:
        self.steps += 1
        if action.action_type is ActionType.DONE:
            reward = self._end("done", rewards.FINISHED)
        elif self.steps > self.task.max_steps:
            reward = self._end("step_limit", rewards.TOO_MANY_STEPS)
        elif MINUTES[action.action_type] > self.minutes:
            self.minutes = 0
            reward = self._end("time_limit", rewards.TIME_EXPIRED)
        else:
            self.minutes -= MINUTES[action.action_type]
            reward = self._decide(action)
        self.earned += reward.score
        return reward

    def observation(self) -> Observation:
        return Observation(
            inbox=self.messages,
            current_email_index=self.current,
            processed=self.processed,
            time_remaining=self.minutes,
            task_id=self.task.id,
            task_description=self.description,
        )

    def info(self) -> dict[str, Any]:
        if self.grade is None:
            return {"step_count": self.steps}
        ending = {"final_score": self.grade.score, "parts": self.grade.parts, "ended_by": self.ended_by}
        return {"step_count": self.steps, **ending}

    def _decide(self, action: Action) -> Reward:
        kind, id = action.action_type, action.email_id or ""
        if (taken := self.taken.get(id)) is None:
            return rewards.NO_SUCH_MAIL
        if kind in taken:
            return rewards.REPEATED
        taken.add(kind)
        if kind is ActionType.SKIP or taken >= self.labelling:
            self._set_aside(id)
        if kind is ActionType.SKIP:
            return rewards.SKIPPED
        if kind not in self.task.weights:
            return rewards.NEEDLESS_FLAG if kind is ActionType.FLAG else rewards.NOT_ASKED
        field = FIELD_OF[kind]
        change = {"flagged": True} if kind is ActionType.FLAG else {field: getattr(action, field)}
        decided = self.decisions[id] = Decisions(**vars(self.decisions.get(id, UNDECIDED)) | change)
        return rewards.reward_for(kind, credit(kind, decided, self.inbox.mails[id], self.inbox))

    def _set_aside(self, id: str) -> None:
        if id not in self.processed:
            self.processed.append(id)
        while self.current < len(self.messages) - 1 and self.messages[self.current].id in self.processed:
            self.current += 1

    def _end(self, cause: str, reward: Reward) -> Reward:
        self.grade, self.ended_by = grade(self.inbox, self.decisions), cause
        return reward
