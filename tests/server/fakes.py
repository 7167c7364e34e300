import threading
from queue import Queue

from paote_allennlp.files.rows import parse_input

PATIENCE = 120  # Seconds. It only ends a test that would otherwise hang.


class Echo:
    """Stands for the extractor. A batch with a text that begins "held" waits for `gate`, or until
    it is stopped, and one with the text "fault" fails. `answers` has the reviews of other texts.
    """

    parse = staticmethod(parse_input)

    def __init__(self, *answers):
        self.answers = {review.text: review for review in answers}
        self.gate, self.events, self.batches = threading.Event(), Queue(), []

    def stream(self, reviews, stop):
        self.batches.append(texts := [review.text[:20] for review in reviews])
        if any(text.startswith("held") for text in texts):
            self.events.put("holding")
            for _ in range(PATIENCE * 100):
                if self.gate.wait(0.01):
                    break
                if stop.is_set():
                    self.events.put("stopped")
                    raise InterruptedError
        if "fault" in texts:
            raise RuntimeError("fault")
        return [self.answers.get(review.text, review) for review in reviews]

    def next_event(self):
        return self.events.get(timeout=PATIENCE)
