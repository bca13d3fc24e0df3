NAME = "my code"
