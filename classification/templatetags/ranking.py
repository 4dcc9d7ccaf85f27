from django import template

from classification.ranking.delays import delay_notice

register = template.Library()
register.filter(delay_notice)
