"""The program that runs inside a sandbox. It is copied there, so it imports nothing of `labutils.course`.

Students can read it. It holds no secret: a key's checks reach only the process that judges, and only as requests.
"""
