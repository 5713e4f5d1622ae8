"""The namer on 10,000 synthetic tracks of 100 characters, with extras and poor views among them."""

import resource
import time

import numpy as np

from benchmarks.synthetic import Episode

_TRACKS, _CHARACTERS = 10_000, 100


def main() -> None:
    episode = Episode()
    random = episode.random
    shares = 1 / np.arange(1, _CHARACTERS + 1)
    while len(episode.sightings) < _TRACKS:
        scene = [
            f"Character {n}" for n in random.choice(_CHARACTERS, 3, replace=False, p=shares / shares.sum())
        ]
        for _ in range(8):
            seen = [str(name) for name in random.choice(scene, random.integers(1, 3), replace=False)]
            extras = [f"extra {len(episode.sightings)}"] * (random.random() < 0.3)
            episode.shot(*seen, *extras, line=seen[0], quality=0.9 if random.random() < 0.8 else 0.25)
    started = time.process_time()
    names = episode.names()
    seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    truth = [None if person.startswith("extra") else person for person in episode.truth]
    right = np.mean([name == person for name, person in zip(names, truth, strict=True)])
    print(f"{len(names)} tracks, {_CHARACTERS} characters: {seconds:.1f} s, {peak:.0f} MB, {right:.3f} right")


if __name__ == "__main__":
    main()
