NAME = "ball"
