"""The app's screens and its real server in one process, on loopback, for the tests and the fuzzer."""

import asyncio
import threading

from scripts.phones import Phone, invite_on_loopback


class PatientPhone(Phone):
    """After each request it lets the others be told, so that what they are sent depends on no clock."""

    def __init__(self, table):
        super().__init__(table.invite)
        self.table = table

    def request(self, *arguments, **headers):
        reply = super().request(*arguments, **headers)
        self.table.run(lambda: None)
        return reply


class OpenTable:
    """The event loop has a thread of its own, so that the phones can simply wait for their replies."""

    def __init__(self, stack):
        self.stack, self.invite = stack, invite_on_loopback(stack.folder.path)
        started = threading.Event()

        async def serve():
            self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
            started.set()
            await self._stop.wait()
            stack.stop_sharing()

        self._thread = threading.Thread(target=asyncio.run, args=(serve(),), daemon=True)
        self._thread.start()
        started.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def run(self, work):
        """On the app's thread. It returns once the phones have been seen to."""
        if threading.current_thread() is self._thread:
            return work()

        async def settled():
            result = work()
            if self.stack.sharing:
                self.stack.sharing.see_to_the_phones()
            for _ in range(50):
                await asyncio.sleep(0)
            return result

        return asyncio.run_coroutine_threadsafe(settled(), self._loop).result()

    def phone(self):
        return PatientPhone(self).enter()

    def seat(self, name, is_trusted=False):
        phone = self.phone()
        assert phone.post("/seat", name).status == 200
        self.run(lambda: self.stack.sharing.host.take(is_trusted))
        return phone
