"""Turns a question into a typed path query, and runs it.

text -> terms (_tagging) -> the clause that asks (_clauses) -> links (_grammar) -> routes (_routes) -> answers (_answer)
"""

from graphmem._read.planner._answer import Found, Outcome, answer
from graphmem._read.planner._query import PathQuery, connection_query, impact_query
from graphmem._read.planner._understand import Question, understand

__all__ = ["Found", "Outcome", "PathQuery", "Question", "answer", "connection_query", "impact_query", "understand"]
