from django.http import HttpResponseBase
from django.utils.http import content_disposition_header


def as_attachment(response: HttpResponseBase, filename: str) -> HttpResponseBase:
    response["Content-Disposition"] = str(content_disposition_header(True, filename))
    return response
