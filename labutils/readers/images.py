"""Read a picture from a file as upright 8-bit RGB or RGBA, however it was saved."""

import warnings
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageFile, ImageOps, UnidentifiedImageError

MAX_PIXELS = 150_000_000


def as_rgb(image: Image.Image) -> Image.Image:
    """Return an image of any mode as 8-bit RGB, or RGBA if it has transparency. If it is so, it is not copied."""
    if image.mode[0] in "IF":  # Pillow's own conversion would turn every grey above 255 white
        grey, key = np.asarray(image), image.info.get("transparency")
        low, high = float(grey.min()), float(grey.max())
        if not np.isfinite(high - low):
            raise ValueError("Some pixels are NaN or infinite. Replace them first, for example with np.nan_to_num.")
        # Modes I and F state no range: take the usual one for such values, widened to hold them all.
        white = {"F": 1 if high < 2 else 255, "I": 255 if high < 256 else 65535}.get(image.mode, 65535)
        low, high = min(low, 0), max(high, white)
        image = Image.fromarray(np.rint((grey - np.float32(low)) * (255 / (high - low))).astype(np.uint8))
        if key is not None:
            image.putalpha(Image.fromarray(grey != key))
    if image.mode == "La":  # the one mode with no direct conversion
        image = image.convert("LA")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return image if image.mode == mode else image.convert(mode)


def read_image(path: str | Path) -> Image.Image:
    """Read a picture of up to 150 megapixels as an upright 8-bit RGB image, or RGBA if it has transparency.

    An embedded colour profile is converted to sRGB. Of an animation, the first frame is read.
    """
    path = Path(path).expanduser()
    try:
        # Pillow warns from 89 megapixels, which some phones exceed.
        quiet = warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning)
        with quiet, Image.open(path) as file:
            if file.width * file.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            _scale_transparent_colour(file)
            image = ImageOps.exif_transpose(file)
    except Image.DecompressionBombError:
        raise ValueError(f"{path} is over the limit of {MAX_PIXELS:,} pixels. Save a smaller copy.") from None
    except FileNotFoundError:
        raise ValueError(f"There is no file {path.absolute()}. Check the name and the folder.") from None
    except UnidentifiedImageError:
        raise ValueError(f"{path} is not a picture that Pillow reads (HEIC is not). Save it as JPEG or PNG.") from None
    except (IsADirectoryError, PermissionError) as error:
        raise ValueError(f"Cannot open {path}: {error.strerror}. Give the path of a file that you may read.") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:  # each decoder has its own
        raise ValueError(f"{path} is cut off or damaged ({error}). Copy or export it again.") from error
    return as_rgb(_in_srgb(image))


def _scale_transparent_colour(file: ImageFile.ImageFile) -> None:
    """Pillow brings some PNG depths to 8 bits, but not the colour that is marked as transparent."""
    if file.format == "PNG" and "transparency" in file.info and file.tile:
        if scale := {"L;2": 85, "L;4": 17, "RGB;16B": 1 / 256}.get(str(file.tile[0][3])):
            key = np.multiply(file.info["transparency"], scale).astype(int).tolist()
            file.info["transparency"] = tuple(key) if file.mode == "RGB" else key


def _in_srgb(image: Image.Image) -> Image.Image:
    if profile := image.info.pop("icc_profile", None):
        # A profile describes the channels as stored, so inks and greys must reach it unconverted.
        image = image if image.mode in ("CMYK", "L") and not image.has_transparency_data else as_rgb(image)
        mode = "RGBA" if image.mode == "RGBA" else "RGB"
        with suppress(ImageCms.PyCMSError):  # a profile that is broken or does not fit says nothing about the colours
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode=mode) or image
            image.info.clear()
    return image
