from portal.calibration.actions.sightings import record_sightings

__all__ = ["record_sightings"]
