from django import template
from django.utils.safestring import SafeString

from portal.rubrics.models import Remark
from portal.rubrics.wording import word_diff

register = template.Library()


@register.filter
def suggested_change(remark: Remark) -> SafeString:
    thread = remark.thread
    return word_diff(thread.step or thread.version.stored.get("criteria", ""), remark.suggestion)
