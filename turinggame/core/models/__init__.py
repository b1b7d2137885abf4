"""The model store: which local language model is chosen, its files, and the process that serves it.

Free of Django. Only `download`, `convert` and `llama` import heavy libraries, and the web process
imports none of the three.
"""
