"""The thermostat's decisions. Nothing here touches the hardware."""

LOWEST = 5.0
HIGHEST = 30.0
STEP = 0.5
BAND = 0.5


class Control:
    def __init__(self, target: float) -> None:
        self.target = target
        self.heating = False

    def adjust(self, steps: int) -> None:
        self.target = max(LOWEST, min(HIGHEST, self.target + steps * STEP))

    def update(self, temperature: float) -> bool:
        """Whether to heat. Within BAND of the target nothing changes, so that the relay does not chatter."""
        if temperature <= self.target - BAND:
            self.heating = True
        elif temperature >= self.target + BAND:
            self.heating = False
        return self.heating
