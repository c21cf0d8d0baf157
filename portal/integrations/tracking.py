"""MLflow, which gets settings and numbers, and no text from a transcript."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from portal.environment import SetupError

BATCH = 1000  # The most metrics that a server takes at once.

Metrics = Mapping[str, float | Sequence[float]]


def logger_for(experiment: str) -> Callable[[str, Mapping[str, object], Metrics], str]:
    """It finds any problem with the set-up now, before there is anything to lose."""
    if not os.environ.get("MLFLOW_TRACKING_URI", "").startswith(("http://", "https://")):
        raise SetupError("Set MLFLOW_TRACKING_URI to the address of an MLflow server.")
    os.environ.update(
        MLFLOW_DISABLE_TELEMETRY="true", MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT="true"
    )
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
    try:
        import mlflow
    except ImportError:
        raise SetupError("This needs an extra. Run: pip install 'turnmark[mlflow]'") from None
    client = mlflow.MlflowClient()
    try:
        known = client.get_experiment_by_name(experiment)
        return partial(
            _log, client, known.experiment_id if known else client.create_experiment(experiment)
        )
    except mlflow.MlflowException as error:
        raise SetupError(f"MLflow did not accept that: {error.message[:300]}") from None


def _log(
    client: Any, experiment: str, name: str, settings: Mapping[str, object], metrics: Metrics
) -> str:
    from mlflow import MlflowException, entities

    try:
        run = client.create_run(experiment, run_name=name).info
        given = [entities.Param(key, str(value)) for key, value in settings.items()]
        points = [
            entities.Metric(key, value, run.start_time, step)
            for key, values in metrics.items()
            for step, value in enumerate(values if isinstance(values, Sequence) else [values])
        ]
        client.log_batch(run.run_id, params=given)
        for start in range(0, len(points), BATCH):
            client.log_batch(run.run_id, metrics=points[start : start + BATCH])
        client.set_terminated(run.run_id)
    except MlflowException as error:
        raise SetupError(f"MLflow did not accept that: {error.message[:300]}") from None
    return str(run.run_id)
