import socket

import pytest


@pytest.fixture
def redis_down(settings):
    """A port that refuses connections. After `listen()` it takes them and never answers."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.REDIS_URL = f"redis://127.0.0.1:{deaf.getsockname()[1]}/0"
        redis = {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": settings.REDIS_URL,
            "OPTIONS": {"socket_timeout": 0.05},
        }
        settings.CACHES = {**settings.CACHES, "default": redis}
        yield deaf
