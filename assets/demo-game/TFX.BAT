start demo
