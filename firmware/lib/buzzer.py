"""The driver of the speaker and the motor, under the name that makers' programs import."""

from hardware.buzzer import Buzzer as Buzzer
