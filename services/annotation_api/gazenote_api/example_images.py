"""Turns an uploaded picture of an AOI into the same kind of square as a fixation's crop."""

import io

from PIL import Image, ImageOps

from gazenote.chunks import CROP_PADDING_GREY, CROP_PX
from gazenote.errors import BadInput

MAX_BYTES = 64 * 2**20
MAX_MEGAPIXELS = 120

_FORMATS = ["JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF"]
_GREY = (CROP_PADDING_GREY,) * 3


def as_crop(data: bytes, name: str) -> bytes:
    too_large = BadInput(f"{name}: the picture has more than {MAX_MEGAPIXELS} megapixels. Scale it down.")
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as original:
            if original.width * original.height > MAX_MEGAPIXELS * 1e6:
                raise too_large
            original.draft("RGB", (CROP_PX, CROP_PX))
            upright = ImageOps.exif_transpose(original)
            if upright.mode.startswith("I;16"):  # converting would clip these to white
                upright = upright.point(lambda value: value / 256)
            square = ImageOps.pad(upright.convert("RGBA"), (CROP_PX, CROP_PX), color=(0, 0, 0, 0))
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise BadInput(f"{name}: this is not a complete JPEG, PNG, WebP, BMP, GIF or TIFF picture.") from error
    crop = Image.new("RGB", square.size, _GREY)
    crop.paste(square, mask=square)
    jpeg = io.BytesIO()
    crop.save(jpeg, "JPEG", quality=90)
    return jpeg.getvalue()
