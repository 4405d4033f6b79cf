"""Grade a shopping.py, nim.py or traffic.py by what the course requires. See README.md."""
