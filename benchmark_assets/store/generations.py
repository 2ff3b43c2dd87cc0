"""Moved to `publishing`."""

from benchmark_assets.publishing.generations import publish as publish
from benchmark_assets.store.folder import Store

is_published = Store.shows
