from phrase_bank.mining.tagger import load_tagger, load_word_class_tagger
from recipes import train_tagger


def test_a_student_follows_its_teacher_on_unseen_documents(sample, tmp_path):
    teacher, held_out = load_tagger(), sample[::6]
    training = train_tagger.teach(teacher, [d for d in sample if d not in held_out])
    train_tagger.save(train_tagger.train(training, epochs=12), tmp_path)
    student = load_word_class_tagger(tmp_path)
    classes, phrases = train_tagger.agreement(student, train_tagger.teach(teacher, held_out), list)
    assert classes > 84
    assert phrases > 68
