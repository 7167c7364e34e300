"""How well two labellings of the same reviews agree: `python -m ready_model.agreement`."""

from ready_model import house
from ready_model.raw import data_folder, raw_reviews
from ready_model.scoring import compared

if __name__ == "__main__":
    raw = raw_reviews(data_folder())
    first = {review.fields["id"]: review for review in house.labelled("balanced_*", raw)}
    second = [r for r in house.labelled("second_opinion", raw) if r.fields["id"] in first]
    print(f"{len(second)} reviews")
    for name, value in compared([first[r.fields["id"]] for r in second], second).items():
        print(f"{name}: {value:.1f}")
