"""From plans to their runs, on the workers and through the store."""

import math
import random
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from .evidence import Evidence
from .experiment import Block, Experiment, Plan
from .processes import room_for_each
from .schedule import Job
from .shipping import Parcel, Refusal
from .store import Store
from .workers import Workers


class Gatherer:
    """It remembers what it has run, so that asking for more runs makes only the new ones."""

    def __init__(self, workers: Workers, store: Store, *, is_users: bool) -> None:
        self._workers, self._store, self._is_users = workers, store, is_users
        self._jobs: dict[str, Job] = {}
        self._parcels: dict[int, Parcel] = {}  # by the id of the function, which each keeps alive

    @property
    def jobs(self) -> int:
        return self._workers.jobs

    def gather(
        self,
        stage: str,
        plans: Mapping[Experiment, Plan],
        deadline: float = math.inf,
        is_death_final: bool = False,
    ) -> Evidence:
        """If the `deadline` cuts it short, the evidence has plans with fewer runs."""
        jobs = {experiment: self._job(plan) for experiment, plan in plans.items()}
        wanted: dict[Job, int] = {}
        for experiment, job in jobs.items():  # two experiments may be the same but for their runs
            wanted[job] = max(wanted.get(job, 0), plans[experiment].runs)
        for job, runs in wanted.items():
            job.ask_for(runs)
        self._complete(stage, list(wanted), deadline, is_death_final)
        for job in wanted if self._workers.are_local else ():
            job.require_same_as_caller(self._workers, deadline)
        plans = {e: replace(p, runs=min(p.runs, jobs[e].unbroken)) for e, p in plans.items()}
        return Evidence(
            plans,
            {each: Block.joined(job.blocks, plans[each].runs) for each, job in jobs.items()},
            {each for each, job in jobs.items() if not job.obeys_seed},
            sum(job.seconds for job in wanted) / self._workers.jobs,
            max((job.memory for job in wanted), default=0) / room_for_each(self._workers.jobs),
        )

    def _job(self, plan: Plan) -> Job:
        if id(plan.run) not in self._parcels:
            self._parcels[id(plan.run)] = Parcel(plan.run)
        parcel = self._parcels[id(plan.run)]
        key = self._store.key(plan, parcel.whole.digest)
        if key not in self._jobs:
            self._jobs[key] = Job(
                plan, parcel, key, self._store, self._is_users and not plan.is_search
            )
        return self._jobs[key]

    def _complete(self, stage: str, jobs: list[Job], deadline: float, is_death_final: bool) -> None:
        # Mixed, so that workers do not all compile the same kernel, and progress is even.
        turns = deque(random.Random(0).sample(jobs, len(jobs)))

        def next_task() -> tuple[tuple[Job, list[int]], Callable[[], Any]] | None:
            for _ in range(len(turns)):
                turns.rotate()
                if (job := turns[0]).due:
                    indices, task = job.take(self._workers.jobs)
                    return (job, indices), task
            return None

        done, total = {job: job.done for job in jobs}, sum(job.plan.runs for job in jobs)
        if any(job.due for job in jobs):
            self._workers.report(stage, 0, total)
        for (job, indices), outcome in self._workers.complete(next_task, deadline, is_death_final):
            if outcome is Refusal.DIFFERS:
                self._workers.require_new()
            job.finish(indices, outcome)
            if job.done > done[job]:
                done[job] = job.done
                self._workers.report(stage, sum(done.values()), total)
