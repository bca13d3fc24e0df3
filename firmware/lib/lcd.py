"""The panel's driver, under the name that makers' programs import."""

from hardware.lcd import Lcd as Lcd
