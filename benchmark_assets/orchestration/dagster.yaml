# Unpublished results stay on this machine.
telemetry:
  enabled: false
nux:
  enabled: false
# Steps log through Dagster's events. Capturing their output as well would take the terminal from `run`.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
retention:
  sensor:
    purge_after_days:
      skipped: 2
