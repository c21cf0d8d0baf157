"""The same job as a framework adapter, which reports to EvalHub and stores its OCI artifact."""

import time
from pathlib import Path
from typing import Any

from evalhub import adapter as sdk

from portal.integrations.benchmarking import load_job, run_job

REPORTS = 20  # Of progress, in one job.


class Adapter(sdk.FrameworkAdapter):
    def __init__(self, path: Path, out: Path) -> None:
        super().__init__(job_spec_path=str(path))
        self._path, self._out = path, out
        self.summary: dict[str, Any] = {}

    def run(self) -> dict[str, Any]:
        callbacks = sdk.DefaultCallbacks.from_adapter(self)
        try:
            callbacks.report_results(self.run_benchmark_job(self.job_spec, callbacks))
        except Exception as error:
            # Only our own refusals are known to quote no data.
            said = " ".join(getattr(error, "messages", [f"It broke ({type(error).__name__})."]))
            problem = sdk.MessageInfo(message=said, message_code="job_failed")
            callbacks.report_status(
                sdk.JobStatusUpdate(status=sdk.JobStatus.FAILED, error_message=problem)
            )
            raise
        return self.summary

    def run_benchmark_job(self, config: sdk.JobSpec, callbacks: sdk.JobCallbacks) -> sdk.JobResults:
        def report(phase: sdk.JobPhase, **progress: Any) -> None:
            callbacks.report_status(
                sdk.JobStatusUpdate(status=sdk.JobStatus.RUNNING, phase=phase, **progress)
            )

        def advance(done: int, total: int) -> None:
            if done % max(total // REPORTS, 1) == 0:
                report(sdk.JobPhase.RUNNING_EVALUATION, progress=done / total)

        started, artifact = time.monotonic(), None
        report(sdk.JobPhase.LOADING_DATA)
        self.summary = run_job(
            load_job(self._path), beside=self._path.parent, out=self._out, advance=advance
        )
        if oci := config.exports and config.exports.oci:
            report(sdk.JobPhase.PERSISTING_ARTIFACTS)
            spec = sdk.OCIArtifactSpec(files_path=self._out, coordinates=oci.coordinates)
            artifact = callbacks.create_oci_artifact(spec)
        return sdk.JobResults(
            id=config.id,
            benchmark_index=config.benchmark_index,
            model_name=config.model.name,
            duration_seconds=time.monotonic() - started,
            oci_artifact=artifact,
            **self.summary,
        )
