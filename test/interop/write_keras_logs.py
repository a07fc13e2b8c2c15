"""Fits a tiny Keras model on synthetic data, with the TensorBoard callback writing into the given folder."""

import sys

import numpy as np
import tensorflow as tf

x = np.random.default_rng(0).normal(size=(64, 4))
model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(1, activation="sigmoid")])
model.compile("adam", "binary_crossentropy", metrics=["accuracy"])
callback = tf.keras.callbacks.TensorBoard(sys.argv[1], histogram_freq=2)
model.fit(x, x[:, 0] > 0, epochs=5, validation_split=0.25, callbacks=[callback], verbose=0)
