"""All Dagster wiring: assets, checks, jobs, the schedule, the sensor and resources. No science."""
