import random

from phrase_bank.mining.fast_tagger import FastTagger
from phrase_bank.mining.tagger import load_tagger
from recipes import train_tagger


def test_a_student_follows_its_teacher_on_unseen_documents(sample):
    teacher, held_out = load_tagger(), sample[::6]
    training = train_tagger.teach(teacher, [d for d in sample if d not in held_out])
    student = FastTagger(train_tagger.train(training, epochs=25))
    classes, phrases = train_tagger.agreement(student, train_tagger.teach(teacher, held_out), list)
    assert classes > 84
    assert phrases > 68


def test_a_clipped_sentence_keeps_each_word_with_its_class():
    words, tags = ["We", "whisk", "the", "eggs", "."], "xVxNx"
    clipped = (train_tagger.clipped(words, tags, random.Random(seed)) for seed in range(20))
    assert {(" ".join(words), tags) for words, tags in clipped} == {
        ("We whisk eggs .", "xVNx"),
        ("Whisk eggs .", "VNx"),
    }
