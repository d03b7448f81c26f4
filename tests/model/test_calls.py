from tests.model.harness import suggestions


def test_a_few_labels_give_right_suggestions_for_the_rest(project, recording, version):
    assert suggestions(project.predict(recording, version)) == recording.truth
