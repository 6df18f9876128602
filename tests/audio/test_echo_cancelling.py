import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foyer.audio.echo_cancelling import PLAYED_AFTER, PLAYED_BEFORE, STEP, WINDOW, EchoCanceller
from foyer.audio.limiter import amplified
from foyer.core.samples import RATE_HZ
from support.rooms import Room

LENGTH = WINDOW + 60 * STEP
SECONDS = np.arange(LENGTH) / RATE_HZ


def syllables(pitch_hz, seed):
    """A buzz that comes and goes."""
    loud = np.repeat(np.random.default_rng(seed).random(16) > 0.4, LENGTH // 16)
    buzz = sum(np.sin(2 * np.pi * pitch_hz * harmonic * SECONDS) / harmonic for harmonic in range(1, 15))
    return (0.2 * buzz * np.convolve(loud, np.hanning(400) / 200, "same")).astype(np.float32)


def heard_and_played(seed, delay_s):
    played = syllables(190 + 10 * seed, seed)
    echo = np.pad(Room().echo(played, RATE_HZ), (round(delay_s * RATE_HZ), 0))[:LENGTH]
    return echo, np.pad(played, (PLAYED_BEFORE, PLAYED_AFTER))


@pytest.mark.parametrize("delay_s", [0.0, 0.1, 0.4])
def test_the_echo_goes_and_another_voice_stays(delay_s):
    canceller, voice = EchoCanceller(), syllables(125, 9) / 4
    for seed in range(4):
        canceller.learn(*heard_and_played(seed, delay_s))
    echo, played = heard_and_played(4, delay_s + 0.01)
    assert np.std(canceller.cancel(echo, played)) < np.std(echo) / 3
    assert np.std(canceller.cancel(echo + voice, played) - voice) < 0.6 * np.std(echo)
    assert canceller.unexplained(echo, played)[0].mean() < np.var(echo) / 30
    assert canceller.unexplained(echo + voice, played)[0].mean() > np.var(voice) / 3


def test_with_nothing_played_sound_is_unchanged_and_a_dead_microphone_teaches_no_nonsense():
    canceller, (echo, played) = EchoCanceller(), heard_and_played(0, 0)
    canceller.learn(0 * echo, played)
    canceller.learn(echo, played)
    assert canceller.cancel(echo, 0 * played)[STEP:-STEP] == pytest.approx(echo[STEP:-STEP], abs=1e-5)
    assert np.isfinite(canceller.cancel(echo, played)).all()


@given(st.integers(0, 3000), st.floats(0, 1), st.floats(1, 10))
def test_no_gain_clips_or_makes_anything_quieter(length, level, gain):
    noise = np.random.default_rng(length).standard_normal(length) ** 3
    samples = (noise * level * 3000).clip(-32767, 32767).astype(np.int16)
    louder = amplified(samples, 22_050, gain).astype(int)
    assert np.all(louder * samples >= 0) and np.all(np.abs(louder) >= np.abs(samples) - 1)


def test_the_gain_is_whole_where_there_is_room_and_waves_keep_their_shape_where_there_is_not():
    tone = np.sin(2 * np.pi * 200 * SECONDS)
    for level, expected in ((4000, 16_000), (20_000, 32_767)):
        louder = amplified((level * tone).astype(np.int16), RATE_HZ, 4.0)
        assert louder[1000:-1000] == pytest.approx(expected * tone[1000:-1000], abs=50)
        assert np.abs(louder[:40]).max() < 1.2 * level  # so it meets the piece before it
