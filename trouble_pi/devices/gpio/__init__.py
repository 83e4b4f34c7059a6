"""The GPIO build: a Pi reads the sensors, drives the pixels and sounds the buzzer itself."""
