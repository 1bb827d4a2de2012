from phrase_bank.mining.tagger import load_tagger, load_word_class_tagger
from recipes import train_tagger


def test_a_student_learns_from_its_teacher_and_opens_again(sample, tmp_path):
    tagged = train_tagger.teach(load_tagger(), sample)
    train_tagger.save(train_tagger.train(tagged, epochs=12), tmp_path)
    classes, phrases = train_tagger.agreement(load_word_class_tagger(tmp_path), tagged, list)
    assert classes > 90
    assert phrases > 80
