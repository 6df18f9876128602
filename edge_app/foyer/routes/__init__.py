"""The walking graph, and the shortest ways through it. It holds no words."""
