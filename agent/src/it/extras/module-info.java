module example.cache {}
