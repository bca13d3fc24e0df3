NAME = "my game"
