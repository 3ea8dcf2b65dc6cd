import os

from hypothesis import HealthCheck, settings

# An internal error, which users would see as `unchecked`, fails the test that meets it.
os.environ["CORRIGE_STRICT"] = "1"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
