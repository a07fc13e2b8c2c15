"""More of Foldwise's models in PyTorch, from their papers or from torchvision, all without dropout."""

import torch
from torch import nn
from torchvision import models


class Lstm(nn.Module):
    def __init__(self, shape, classes):
        super().__init__()
        self.width = shape[1] // 100
        self.channels = nn.ModuleList(nn.LSTM(self.width, 128, 2, batch_first=True) for _ in range(shape[0]))
        self.head = nn.Linear(128 * shape[0], classes)

    def forward(self, x):
        steps = x[:, :, : 100 * self.width].unflatten(2, (100, -1))
        return self.head(torch.cat([lstm(steps[:, channel])[0][:, -1] for channel, lstm in enumerate(self.channels)], 1))


def eegnet(shape, classes):
    channels, length = shape
    return nn.Sequential(
        *[nn.Unflatten(1, (1, channels)), nn.Conv2d(1, 8, (1, 64), padding="same", bias=False), nn.BatchNorm2d(8)],
        *[nn.Conv2d(8, 16, (channels, 1), groups=8, bias=False), nn.BatchNorm2d(16), nn.ELU(), nn.AvgPool2d((1, 4))],
        *[nn.Conv2d(16, 16, (1, 16), padding="same", groups=16, bias=False), nn.Conv2d(16, 16, 1, bias=False)],
        *[nn.BatchNorm2d(16), nn.ELU(), nn.AvgPool2d((1, 8)), ChannelsLast(), nn.Linear(16 * (length // 32), classes)],
    )


class ShallowConvNet(nn.Module):
    def __init__(self, shape, classes):
        super().__init__()
        channels, length = shape
        self.filters = nn.Sequential(nn.Conv2d(1, 40, (1, 25)), nn.Conv2d(40, 40, (channels, 1), bias=False), nn.BatchNorm2d(40))
        self.head = nn.Sequential(ChannelsLast(), nn.Linear(40 * ((length - 99) // 15 + 1), classes))

    def forward(self, x):
        power = nn.functional.avg_pool2d(self.filters(x[:, None]).square(), (1, 75), (1, 15))
        return self.head(power.clamp(min=1e-6).log())


class ChannelsLast(nn.Module):
    """Flattens in Foldwise's order."""

    def forward(self, x):
        return x.movedim(1, -1).flatten(1)


class Inception(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.narrow = nn.Conv1d(channels, 32, 1, bias=False)
        self.long = nn.ModuleList(nn.Conv1d(32, 32, size, padding="same", bias=False) for size in (40, 20, 10))
        self.pooled = nn.Sequential(nn.MaxPool1d(3, 1, 1), nn.Conv1d(channels, 32, 1, bias=False))
        self.norm = nn.BatchNorm1d(128)

    def forward(self, x):
        return self.norm(torch.cat([conv(self.narrow(x)) for conv in self.long] + [self.pooled(x)], 1)).relu()


class InceptionTime(nn.Module):
    def __init__(self, shape, classes):
        super().__init__()
        widths = (shape[0], 128)
        self.blocks = nn.ModuleList(nn.Sequential(Inception(width), Inception(128), Inception(128)) for width in widths)
        self.shortcuts = nn.ModuleList(nn.Sequential(nn.Conv1d(width, 128, 1, bias=False), nn.BatchNorm1d(128)) for width in widths)
        self.head = nn.Linear(128, classes)

    def forward(self, x):
        for block, shortcut in zip(self.blocks, self.shortcuts):
            x = (block(x) + shortcut(x)).relu()
        return self.head(x.mean(-1).flatten(1))


def cnn_1d(shape, classes):
    widths, layers = [shape[0], 64, 128, 256, 512, 1024], []
    for before, after in zip(widths, widths[1:]):
        layers += [nn.Conv1d(before, after, 7, bias=False), nn.BatchNorm1d(after), nn.ReLU(), nn.MaxPool1d(2)]
    return nn.Sequential(*layers[:-1], nn.AdaptiveAvgPool1d(1), nn.Flatten(), nn.Linear(1024, classes))


def autoencoder(shape, _):
    down = [nn.Linear(shape[1], 128), nn.Tanh(), nn.Linear(128, 64), nn.Tanh(), nn.Linear(64, 12), nn.Tanh(), nn.Linear(12, 3)]
    return nn.Sequential(*down, nn.Linear(3, 12), nn.Linear(12, 64), nn.Tanh(), nn.Linear(64, 128), nn.Tanh(), nn.Linear(128, shape[1]))


class Dann(nn.Module):
    """The first half of a batch is the source, and the reversal's weight is 0.7. Gives the loss."""

    def __init__(self, shape, classes):
        super().__init__()
        self.trunk = nn.Sequential(
            *[nn.Conv2d(shape[0], 64, 5), nn.BatchNorm2d(64), nn.MaxPool2d(2), nn.ReLU()],
            *[nn.Conv2d(64, 50, 5), nn.BatchNorm2d(50), nn.MaxPool2d(2), nn.ReLU(), ChannelsLast()],
        )
        features = self.trunk(torch.zeros(2, *shape)).shape[1]
        hidden = lambda width: [nn.Linear(width, 100), nn.BatchNorm1d(100), nn.ReLU()]
        self.head = nn.Sequential(*hidden(features), *hidden(100), nn.Linear(100, classes))
        self.domain = nn.Sequential(*hidden(features), nn.Linear(100, 2))

    def forward(self, x, labels):
        features, half, loss = self.trunk(x), len(x) // 2, nn.functional.cross_entropy
        domains = self.domain(1.7 * features.detach() - 0.7 * features)
        source, target = torch.zeros(half, dtype=torch.long), torch.ones(half, dtype=torch.long)
        return loss(self.head(features)[:half], labels[:half]) + loss(domains[:half], source) + loss(domains[half:], target)


def squeezenet(_, classes):
    return nn.Sequential(models.squeezenet1_1().features, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, classes))


ZOO = {
    "lstm": Lstm,
    "eegnet": eegnet,
    "shallow_convnet": ShallowConvNet,
    "inception_time": InceptionTime,
    "cnn_1d": cnn_1d,
    "autoencoder": autoencoder,
    "resnet18": lambda _, classes: models.resnet18(num_classes=classes),
    "resnet50": lambda _, classes: models.resnet50(num_classes=classes),
    "mobilenet_v2": lambda _, classes: models.mobilenet_v2(num_classes=classes, dropout=0),
    "densenet121": lambda _, classes: models.densenet121(num_classes=classes),
    "squeezenet": squeezenet,
}
