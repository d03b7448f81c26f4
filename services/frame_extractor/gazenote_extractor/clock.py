"""Between milliseconds and a vendor's own times, which are text so that no digit is lost."""

from decimal import Decimal

from gazenote.schemas import VendorClock

_PER_MS = {"s": Decimal("0.001"), "ms": Decimal(1), "µs": Decimal(1000), "ns": Decimal(1_000_000)}


def vendor_time(clock: VendorClock, time_ms: float) -> str:
    """To the nanosecond."""
    return f"{(Decimal(clock.zero) + Decimal(f'{time_ms:.6f}') * _PER_MS[clock.unit]).normalize():f}"


def counting_from(clock: VendorClock, time_ms: float) -> VendorClock:
    return VendorClock(unit=clock.unit, zero=vendor_time(clock, time_ms))
