from . import ball
from .ball import NAME as BALL

NAME = f"bat and {BALL} and {ball.NAME}"
